"""References for the replacement steps."""

MARTIN_FERNANDEZ_2003 = (
    "Martín-Fernández, J. A., Barceló-Vidal, C. and Pawlowsky-Glahn, V. (2003). Dealing with zeros and missing values "
    "in compositional data sets using nonparametric imputation. Mathematical Geology 35, 253–278."
)
MARTIN_FERNANDEZ_2015 = (
    "Martín-Fernández, J. A., Hron, K., Templ, M., Filzmoser, P. and Palarea-Albaladejo, J. (2015). "
    "Bayesian-multiplicative treatment of count zeros in compositional data sets. Statistical Modelling 15, 134–158."
)
PALAREA = (
    "Palarea-Albaladejo, J. and Martín-Fernández, J. A. (2008). A modified EM alr-algorithm for replacing rounded "
    "zeros in compositional data sets. Computers & Geosciences 34, 902–917."
)
