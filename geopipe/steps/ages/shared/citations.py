"""The publications that the steps on ages cite."""

KNAPP_2003 = (
    "Knapp, G. and Hartung, J. (2003). Improved tests for a random effects meta-regression with a single covariate. "
    "Statistics in Medicine 22, 2693–2710."
)
SHEATHER_1991 = (
    "Sheather, S. J. and Jones, M. C. (1991). A reliable data-based bandwidth selection method for kernel density "
    "estimation. Journal of the Royal Statistical Society B 53, 683–690."
)
SMIRNOV_1948 = (
    "Smirnov, N. (1948). Table for estimating the goodness of fit of empirical distributions. Annals of Mathematical "
    "Statistics 19, 279–281."
)
VERMEESCH_2012 = (
    "Vermeesch, P. (2012). On the visualisation of detrital age distributions. Chemical Geology 312–313, 190–194."
)
VERMEESCH_2018 = (
    "Vermeesch, P. (2018). IsoplotR: a free and open toolbox for geochronology. Geoscience Frontiers 9, 1479–1493."
)
WENDT_1991 = (
    "Wendt, I. and Carl, C. (1991). The statistical distribution of the mean squared weighted deviation. Chemical "
    "Geology (Isotope Geoscience Section) 86, 275–285."
)
