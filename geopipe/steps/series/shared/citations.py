"""The publications that the steps on series cite."""

BESAG_1991 = "Besag, J. and Clifford, P. (1991). Sequential Monte Carlo p-values. Biometrika 78, 301–304."
CLEVELAND_1979 = (
    "Cleveland, W. S. (1979). Robust locally weighted regression and smoothing scatterplots. Journal of the American "
    "Statistical Association 74, 829–836."
)
LOMB_1976 = (
    "Lomb, N. R. (1976). Least-squares frequency analysis of unequally spaced data. Astrophysics and Space Science 39, "
    "447–462."
)
SCARGLE_1982 = (
    "Scargle, J. D. (1982). Studies in astronomical time series analysis. II. Statistical aspects of spectral analysis "
    "of unevenly spaced data. Astrophysical Journal 263, 835–853."
)
SYKULSKI_2019 = (
    "Sykulski, A. M., Olhede, S. C., Guillaumin, A. P., Lilly, J. M. and Early, J. J. (2019). The debiased Whittle "
    "likelihood. Biometrika 106, 251–266."
)
THOMSON_1982 = (
    "Thomson, D. J. (1982). Spectrum estimation and harmonic analysis. Proceedings of the IEEE 70, 1055–1096."
)
