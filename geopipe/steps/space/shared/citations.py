"""The publications that these steps cite."""

CRESSIE_1993 = "Cressie, N. A. C. (1993). Statistics for Spatial Data, revised edition. Wiley, New York."
MATHERON_1963 = "Matheron, G. (1963). Principles of geostatistics. Economic Geology 58, 1246–1266."
