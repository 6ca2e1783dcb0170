"""The publications that this family cites."""

BLOTT_2001 = (
    "Blott, S. J. and Pye, K. (2001). GRADISTAT: a grain size distribution and statistics package for the analysis of "
    "unconsolidated sediments. Earth Surface Processes and Landforms 26, 1237–1248."
)
FOLK_1954 = (
    "Folk, R. L. (1954). The distinction between grain size and mineral composition in sedimentary-rock nomenclature. "
    "Journal of Geology 62, 344–359."
)
FOLK_1957 = (
    "Folk, R. L. and Ward, W. C. (1957). Brazos River bar: a study in the significance of grain size parameters. "
    "Journal of Sedimentary Petrology 27, 3–26."
)
WENTWORTH_1922 = (
    "Wentworth, C. K. (1922). A scale of grade and class terms for clastic sediments. Journal of Geology 30, 377–392."
)
