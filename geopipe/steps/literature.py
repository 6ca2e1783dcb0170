"""References that steps of more than one family cite."""

AITCHISON = "Aitchison, J. (1986). The Statistical Analysis of Compositional Data. Chapman and Hall, London."
BARTLETT = (
    "Bartlett, M. S. (1935). Some aspects of the time-correlation problem in regard to tests of significance. "
    "Journal of the Royal Statistical Society 98, 536–543."
)
EGOZCUE = (
    "Egozcue, J. J., Pawlowsky-Glahn, V., Mateu-Figueras, G. and Barceló-Vidal, C. (2003). Isometric logratio "
    "transformations for compositional data analysis. Mathematical Geology 35, 279–300."
)
HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics 6, "
    "65–70."
)
LEGENDRE_GALLAGHER = (
    "Legendre, P. and Gallagher, E. D. (2001). Ecologically meaningful transformations for ordination of species "
    "data. Oecologia 129, 271–280."
)
SHAPIRO_WILK = (
    "Shapiro, S. S. and Wilk, M. B. (1965). An analysis of variance test for normality (complete samples). "
    "Biometrika 52, 591–611."
)
