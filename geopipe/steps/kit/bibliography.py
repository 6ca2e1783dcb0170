"""Every publication that a report can cite, by first author and year."""

AITCHISON_1986 = "Aitchison, J. (1986). The Statistical Analysis of Compositional Data. Chapman and Hall, London."
AKRITAS_1995 = (
    "Akritas, M. G., Murphy, S. A. and LaValley, M. P. (1995). The Theil-Sen estimator with doubly censored data and "
    "applications to astronomy. Journal of the American Statistical Association 90, 170–177."
)
ANDERSON_2001 = (
    "Anderson, M. J. (2001). A new method for non-parametric multivariate analysis of variance. Austral Ecology 26, "
    "32–46."
)
ANDERSON_2006 = (
    "Anderson, M. J. (2006). Distance-based tests for homogeneity of multivariate dispersions. Biometrics 62, 245–253."
)
ANDERSON_2017 = (
    "Anderson, M. J., Walsh, D. C. I., Clarke, K. R., Gorley, R. N. and Guerra-Castro, E. (2017). Some solutions to "
    "the multivariate Behrens-Fisher problem for dissimilarity-based analyses. Australian and New Zealand Journal of "
    "Statistics 59, 57–79."
)
ARTHUR_2007 = (
    "Arthur, D. and Vassilvitskii, S. (2007). k-means++: the advantages of careful seeding. Proceedings of the 18th "
    "Annual ACM-SIAM Symposium on Discrete Algorithms, 1027–1035."
)
BENJAMINI_1995 = (
    "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a practical and powerful approach to"
    " multiple testing. Journal of the Royal Statistical Society B 57, 289–300."
)
BENNETT_1996 = (
    "Bennett, K. D. (1996). Determination of the number of zones in a biostratigraphical sequence. New Phytologist "
    "132, 155–170."
)
BESAG_1991 = "Besag, J. and Clifford, P. (1991). Sequential Monte Carlo p-values. Biometrika 78, 301–304."
BLOTT_2001 = (
    "Blott, S. J. and Pye, K. (2001). GRADISTAT: a grain size distribution and statistics package for the analysis of "
    "unconsolidated sediments. Earth Surface Processes and Landforms 26, 1237–1248."
)
BONETT_2000 = (
    "Bonett, D. G. and Wright, T. A. (2000). Sample size requirements for estimating Pearson, Kendall and Spearman "
    "correlations. Psychometrika 65, 23–28."
)
BOX_1964 = (
    "Box, G. E. P. and Cox, D. R. (1964). An analysis of transformations. Journal of the Royal Statistical Society B "
    "26, 211–252."
)
CLARKE_1993 = (
    "Clarke, K. R. (1993). Non-parametric multivariate analyses of changes in community structure. Australian Journal "
    "of Ecology 18, 117–143."
)
CLEVELAND_1979 = (
    "Cleveland, W. S. (1979). Robust locally weighted regression and smoothing scatterplots. Journal of the American "
    "Statistical Association 74, 829–836."
)
CLOPPER_1934 = (
    "Clopper, C. J. and Pearson, E. S. (1934). The use of confidence or fiducial limits illustrated in the case of the"
    " binomial. Biometrika 26, 404–413."
)
COCHRAN_1954 = "Cochran, W. G. (1954). Some methods for strengthening the common χ² tests. Biometrics 10, 417–451."
CRESSIE_1993 = "Cressie, N. A. C. (1993). Statistics for Spatial Data, revised edition. Wiley, New York."
DUNN_1964 = "Dunn, O. J. (1964). Multiple comparisons using rank sums. Technometrics 6, 241–252."
DUTILLEUL_1993 = (
    "Dutilleul, P. (1993). Modifying the t test for assessing the correlation between two spatial processes. "
    "Biometrics 49, 305–314."
)
EFRON_1993 = "Efron, B. and Tibshirani, R. J. (1993). An Introduction to the Bootstrap. Chapman and Hall, New York."
EGOZCUE_2003 = (
    "Egozcue, J. J., Pawlowsky-Glahn, V., Mateu-Figueras, G. and Barceló-Vidal, C. (2003). Isometric logratio "
    "transformations for compositional data analysis. Mathematical Geology 35, 279–300."
)
EYNATTEN_2002 = (
    "von Eynatten, H., Pawlowsky-Glahn, V. and Egozcue, J. J. (2002). Understanding perturbation on the simplex: a "
    "simple method to better visualize and interpret compositional data in ternary diagrams. Mathematical Geology 34, "
    "249–257."
)
FISHER_1936 = (
    "Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. Annals of Eugenics 7, 179–188."
)
FISHER_1953 = "Fisher, R. A. (1953). Dispersion on a sphere. Proceedings of the Royal Society of London A 217, 295–305."
FISHER_1987 = (
    "Fisher, N. I., Lewis, T. and Embleton, B. J. J. (1987). Statistical Analysis of Spherical Data. Cambridge "
    "University Press, Cambridge."
)
FISHER_1993 = "Fisher, N. I. (1993). Statistical Analysis of Circular Data. Cambridge University Press, Cambridge."
FOLK_1954 = (
    "Folk, R. L. (1954). The distinction between grain size and mineral composition in sedimentary-rock nomenclature. "
    "Journal of Geology 62, 344–359."
)
FOLK_1957 = (
    "Folk, R. L. and Ward, W. C. (1957). Brazos River bar: a study in the significance of grain size parameters. "
    "Journal of Sedimentary Petrology 27, 3–26."
)
GABRIEL_1971 = (
    "Gabriel, K. R. (1971). The biplot graphic display of matrices with application to principal component analysis. "
    "Biometrika 58, 453–467."
)
GAMES_1976 = (
    "Games, P. A. and Howell, J. F. (1976). Pairwise multiple comparison procedures with unequal n's and/or variances:"
    " a Monte Carlo study. Journal of Educational Statistics 1, 113–125."
)
GOODMAN_1952 = (
    "Goodman, L. A. (1952). Serial number analysis. Journal of the American Statistical Association 47, 622–634."
)
GREENACRE_1984 = "Greenacre, M. J. (1984). Theory and Applications of Correspondence Analysis. Academic Press, London."
GREENACRE_2009 = (
    "Greenacre, M. (2009). Power transformations in correspondence analysis. Computational Statistics and Data "
    "Analysis 53, 3107–3116."
)
GRIMM_1987 = (
    "Grimm, E. C. (1987). CONISS: a FORTRAN 77 program for stratigraphically constrained cluster analysis by the "
    "method of incremental sum of squares. Computers & Geosciences 13, 13–35."
)
HARDIN_2005 = (
    "Hardin, J. and Rocke, D. M. (2005). The distribution of robust distances. Journal of Computational and Graphical "
    "Statistics 14, 928–946."
)
HELSEL_1988 = (
    "Helsel, D. R. and Cohn, T. A. (1988). Estimation of descriptive statistics for multiply censored water quality "
    "data. Water Resources Research 24, 1997–2004."
)
HELSEL_2012 = (
    "Helsel, D. R. (2012). Statistics for Censored Environmental Data Using Minitab and R, 2nd edition. Wiley, Hoboken."
)
HIRSCH_1982 = (
    "Hirsch, R. M., Slack, J. R. and Smith, R. A. (1982). Techniques of trend analysis for monthly water quality data."
    " Water Resources Research 18, 107–121."
)
HODGES_1963 = (
    "Hodges, J. L. and Lehmann, E. L. (1963). Estimates of location based on rank tests. Annals of Mathematical "
    "Statistics 34, 598–611."
)
HOLM_1979 = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics 6, "
    "65–70."
)
HOTELLING_1931 = (
    "Hotelling, H. (1931). The generalization of Student's ratio. Annals of Mathematical Statistics 2, 360–378."
)
HURLBERT_1971 = (
    "Hurlbert, S. H. (1971). The nonconcept of species diversity: a critique and alternative parameters. Ecology 52, "
    "577–586."
)
IRVINE_1971 = (
    "Irvine, T. N. and Baragar, W. R. A. (1971). A guide to the chemical classification of the common volcanic rocks. "
    "Canadian Journal of Earth Sciences 8, 523–548."
)
JACKSON_1993 = (
    "Jackson, D. A. (1993). Stopping rules in principal components analysis: a comparison of heuristical and "
    "statistical approaches. Ecology 74, 2204–2214."
)
JOLLIFFE_2002 = "Jolliffe, I. T. (2002). Principal Component Analysis, 2nd edition. Springer, New York."
KAMB_1959 = (
    "Kamb, W. B. (1959). Ice petrofabric observations from Blue Glacier, Washington, in relation to theory and "
    "experiment. Journal of Geophysical Research 64, 1891–1909."
)
KAPLAN_1958 = (
    "Kaplan, E. L. and Meier, P. (1958). Nonparametric estimation from incomplete observations. Journal of the "
    "American Statistical Association 53, 457–481."
)
KNAPP_2003 = (
    "Knapp, G. and Hartung, J. (2003). Improved tests for a random effects meta-regression with a single covariate. "
    "Statistics in Medicine 22, 2693–2710."
)
KRAMER_1956 = (
    "Kramer, C. Y. (1956). Extension of multiple range tests to group means with unequal numbers of replications. "
    "Biometrics 12, 307–310."
)
KRAMER_1991 = (
    "Kramer, M. A. (1991). Nonlinear principal component analysis using autoassociative neural networks. AIChE Journal"
    " 37, 233–243."
)
KRUMBEIN_1934 = (
    "Krumbein, W. C. (1934). Size frequency distributions of sediments. Journal of Sedimentary Petrology 4, 65–77."
)
KRUSKAL_1952 = (
    "Kruskal, W. H. and Wallis, W. A. (1952). Use of ranks in one-criterion variance analysis. Journal of the American"
    " Statistical Association 47, 583–621."
)
KRUSKAL_1964 = (
    "Kruskal, J. B. (1964). Multidimensional scaling by optimizing goodness of fit to a nonmetric hypothesis. "
    "Psychometrika 29, 1–27."
)
LACHENBRUCH_1968 = (
    "Lachenbruch, P. A. and Mickey, M. R. (1968). Estimation of error rates in discriminant analysis. Technometrics "
    "10, 1–11."
)
LAND_1971 = (
    "Land, C. E. (1971). Confidence intervals for linear functions of the normal mean and variance. Annals of "
    "Mathematical Statistics 42, 1187–1205."
)
LEGENDRE_2001 = (
    "Legendre, P. and Gallagher, E. D. (2001). Ecologically meaningful transformations for ordination of species data."
    " Oecologia 129, 271–280."
)
LE_BAS_1986 = (
    "Le Bas, M. J., Le Maitre, R. W., Streckeisen, A. and Zanettin, B. (1986). A chemical classification of volcanic "
    "rocks based on the total alkali–silica diagram. Journal of Petrology 27, 745–750."
)
LLOYD_1982 = (
    "Lloyd, S. P. (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28, 129–137."
)
LOMB_1976 = (
    "Lomb, N. R. (1976). Least-squares frequency analysis of unequally spaced data. Astrophysics and Space Science 39, "
    "447–462."
)
LOVELL_2015 = (
    "Lovell, D., Pawlowsky-Glahn, V., Egozcue, J. J., Marguerat, S. and Bähler, J. (2015). Proportionality: a valid "
    "alternative to correlation for relative data. PLoS Computational Biology 11, e1004075."
)
MANN_1945 = "Mann, H. B. (1945). Nonparametric tests against trend. Econometrica 13, 245–259."
MANN_1947 = (
    "Mann, H. B. and Whitney, D. R. (1947). On a test of whether one of two random variables is stochastically larger "
    "than the other. Annals of Mathematical Statistics 18, 50–60."
)
MARTIN_FERNANDEZ_2003 = (
    "Martín-Fernández, J. A., Barceló-Vidal, C. and Pawlowsky-Glahn, V. (2003). Dealing with zeros and missing values "
    "in compositional data sets using nonparametric imputation. Mathematical Geology 35, 253–278."
)
MARTIN_FERNANDEZ_2015 = (
    "Martín-Fernández, J. A., Hron, K., Templ, M., Filzmoser, P. and Palarea-Albaladejo, J. (2015). "
    "Bayesian-multiplicative treatment of count zeros in compositional data sets. Statistical Modelling 15, 134–158."
)
MATHERON_1963 = "Matheron, G. (1963). Principles of geostatistics. Economic Geology 58, 1246–1266."
MCDONOUGH_1995 = "McDonough, W. F. and Sun, S.-s. (1995). The composition of the Earth. Chemical Geology 120, 223–253."
MULLNER_2013 = (
    "Müllner, D. (2013). fastcluster: fast hierarchical, agglomerative clustering routines for R and Python. Journal "
    "of Statistical Software 53(9), 1–18."
)
PALAREA_ALBALADEJO_2008 = (
    "Palarea-Albaladejo, J. and Martín-Fernández, J. A. (2008). A modified EM alr-algorithm for replacing rounded "
    "zeros in compositional data sets. Computers & Geosciences 34, 902–917."
)
PATTERSON_1971 = (
    "Patterson, H. D. and Thompson, R. (1971). Recovery of inter-block information when block sizes are unequal. "
    "Biometrika 58, 545–554."
)
PETO_1972 = (
    "Peto, R. and Peto, J. (1972). Asymptotically efficient rank invariant test procedures. Journal of the Royal "
    "Statistical Society A 135, 185–207."
)
PILLAI_1955 = (
    "Pillai, K. C. S. (1955). Some new test criteria in multivariate analysis. Annals of Mathematical Statistics 26, "
    "117–121."
)
PIPER_1944 = (
    "Piper, A. M. (1944). A graphic procedure in the geochemical interpretation of water-analyses. Transactions, "
    "American Geophysical Union 25, 914–928."
)
RAO_1951 = (
    "Rao, C. R. (1951). An asymptotic expansion of the distribution of Wilks' criterion. Bulletin of the International"
    " Statistical Institute 33, 177–180."
)
REIMANN_2005 = (
    "Reimann, C., Filzmoser, P. and Garrett, R. G. (2005). Background and threshold: critical comparison of methods of"
    " determination. Science of the Total Environment 346, 1–16."
)
RICKWOOD_1989 = (
    "Rickwood, P. C. (1989). Boundary lines within petrologic diagrams which use oxides of major and minor elements. "
    "Lithos 22, 247–263."
)
ROUSSEEUW_1987 = (
    "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster analysis. "
    "Journal of Computational and Applied Mathematics 20, 53–65."
)
ROUSSEEUW_1999 = (
    "Rousseeuw, P. J. and Van Driessen, K. (1999). A fast algorithm for the minimum covariance determinant estimator. "
    "Technometrics 41, 212–223."
)
ROWEIS_2000 = (
    "Roweis, S. T. and Saul, L. K. (2000). Nonlinear dimensionality reduction by locally linear embedding. Science "
    "290, 2323–2326."
)
ROYSTON_1995 = (
    "Royston, P. (1995). Remark AS R94: a remark on algorithm AS 181: the W-test for normality. Applied Statistics 44,"
    " 547–551."
)
SAMMON_1969 = (
    "Sammon, J. W. (1969). A nonlinear mapping for data structure analysis. IEEE Transactions on Computers C-18, "
    "401–409."
)
SATTERTHWAITE_1946 = (
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. Biometrics Bulletin"
    " 2, 110–114."
)
SCARGLE_1982 = (
    "Scargle, J. D. (1982). Studies in astronomical time series analysis. II. Statistical aspects of spectral analysis "
    "of unevenly spaced data. Astrophysical Journal 263, 835–853."
)
SEN_1968 = (
    "Sen, P. K. (1968). Estimates of the regression coefficient based on Kendall's tau. Journal of the American "
    "Statistical Association 63, 1379–1389."
)
SHANNON_1948 = (
    "Shannon, C. E. (1948). A mathematical theory of communication. Bell System Technical Journal 27, 379–423."
)
SHAPIRO_1965 = (
    "Shapiro, S. S. and Wilk, M. B. (1965). An analysis of variance test for normality (complete samples). Biometrika "
    "52, 591–611."
)
SHEATHER_1991 = (
    "Sheather, S. J. and Jones, M. C. (1991). A reliable data-based bandwidth selection method for kernel density "
    "estimation. Journal of the Royal Statistical Society B 53, 683–690."
)
SHEWHART_1931 = "Shewhart, W. A. (1931). Economic Control of Quality of Manufactured Product. Van Nostrand, New York."
SIMPSON_1949 = "Simpson, E. H. (1949). Measurement of diversity. Nature 163, 688."
SMIRNOV_1948 = (
    "Smirnov, N. (1948). Table for estimating the goodness of fit of empirical distributions. Annals of Mathematical "
    "Statistics 19, 279–281."
)
SOKAL_1962 = (
    "Sokal, R. R. and Rohlf, F. J. (1962). The comparison of dendrograms by objective methods. Taxon 11, 33–40."
)
STUDENT_1908 = "Student (1908). The probable error of a mean. Biometrika 6, 1–25."
SYKULSKI_2019 = (
    "Sykulski, A. M., Olhede, S. C., Guillaumin, A. P., Lilly, J. M. and Early, J. J. (2019). The debiased Whittle "
    "likelihood. Biometrika 106, 251–266."
)
THOMPSON_1978 = (
    "Thompson, M. and Howarth, R. J. (1978). A new approach to the estimation of analytical precision. Journal of "
    "Geochemical Exploration 9, 23–30."
)
THOMSON_1982 = (
    "Thomson, D. J. (1982). Spectrum estimation and harmonic analysis. Proceedings of the IEEE 70, 1055–1096."
)
TUKEY_1977 = "Tukey, J. W. (1977). Exploratory Data Analysis. Addison-Wesley, Reading, Massachusetts."
VECCHIA_1988 = (
    "Vecchia, A. V. (1988). Estimation and model identification for continuous spatial processes. Journal of the Royal"
    " Statistical Society B 50, 297–312."
)
VENNA_2001 = (
    "Venna, J. and Kaski, S. (2001). Neighborhood preservation in nonlinear projection methods: an experimental study."
    " Artificial Neural Networks, ICANN 2001, 485–491."
)
VERMEESCH_2012 = (
    "Vermeesch, P. (2012). On the visualisation of detrital age distributions. Chemical Geology 312–313, 190–194."
)
VERMEESCH_2018 = (
    "Vermeesch, P. (2018). IsoplotR: a free and open toolbox for geochronology. Geoscience Frontiers 9, 1479–1493."
)
VOLLMER_1995 = (
    "Vollmer, F. W. (1995). C program for automatic contouring of spherical orientation data using a modified Kamb "
    "method. Computers & Geosciences 21, 31–49."
)
WARTON_2006 = (
    "Warton, D. I., Wright, I. J., Falster, D. S. and Westoby, M. (2006). Bivariate line-fitting methods for "
    "allometry. Biological Reviews 81, 259–291."
)
WELCH_1947 = (
    "Welch, B. L. (1947). The generalization of 'Student's' problem when several different population variances are "
    "involved. Biometrika 34, 28–35."
)
WELCH_1951 = (
    "Welch, B. L. (1951). On the comparison of several mean values: an alternative approach. Biometrika 38, 330–336."
)
WELTJE_2002 = (
    "Weltje, G. J. (2002). Quantitative analysis of detrital modes: statistically rigorous confidence regions in "
    "ternary diagrams and their use in sedimentary petrology. Earth-Science Reviews 57, 211–253."
)
WENDT_1991 = (
    "Wendt, I. and Carl, C. (1991). The statistical distribution of the mean squared weighted deviation. Chemical "
    "Geology (Isotope Geoscience Section) 86, 275–285."
)
WENTWORTH_1922 = (
    "Wentworth, C. K. (1922). A scale of grade and class terms for clastic sediments. Journal of Geology 30, 377–392."
)
WILCOXON_1945 = "Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1, 80–83."
WOODCOCK_1977 = (
    "Woodcock, N. H. (1977). Specification of fabric shapes using an eigenvalue method. Geological Society of America "
    "Bulletin 88, 1231–1236."
)
YORK_2004 = (
    "York, D., Evensen, N. M., López Martínez, M. and De Basabe Delgado, J. (2004). Unified equations for the slope, "
    "intercept, and standard errors of the best straight line. American Journal of Physics 72, 367–375."
)
ZAR_1999 = "Zar, J. H. (1999). Biostatistical Analysis, 4th edition. Prentice Hall, Upper Saddle River."
