"""References for correlation and regression."""

from geopipe.steps import Result, literature

BONETT_WRIGHT = (
    "Bonett, D. G. and Wright, T. A. (2000). Sample size requirements for estimating Pearson, Kendall and Spearman "
    "correlations. Psychometrika 65, 23–28."
)
EFRON = "Efron, B. and Tibshirani, R. J. (1993). An Introduction to the Bootstrap. Chapman and Hall, New York."
SEN = (
    "Sen, P. K. (1968). Estimates of the regression coefficient based on Kendall's tau. Journal of the American "
    "Statistical Association 63, 1379–1389."
)
WARTON = (
    "Warton, D. I., Wright, I. J., Falster, D. S. and Westoby, M. (2006). Bivariate line-fitting methods for "
    "allometry. Biological Reviews 81, 259–291."
)
YORK = (
    "York, D., Evensen, N. M., López Martínez, M. and De Basabe Delgado, J. (2004). Unified equations for the slope, "
    "intercept, and standard errors of the best straight line. American Journal of Physics 72, 367–375."
)


def add_effective_size(result: Result) -> None:
    method = (
        "Autocorrelation was allowed for by an effective number of rows, from the lag-1 autocorrelations (Bartlett "
        "1935)."
    )
    result.methodology = f"{result.methodology} {method}".lstrip()
    result.references.append(literature.BARTLETT)
