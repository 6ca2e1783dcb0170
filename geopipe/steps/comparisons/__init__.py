"""Tests."""

STEPS: dict[str, str] = {
    "t_test": "TTest",
    "f_test": "FTest",
    "anova": "Anova",
    "rank_test": "RankTest",
    "binomial_test": "BinomialTest",
    "chi_square": "ChiSquare",
}
