"""The publications that the steps on directions cite."""

KAMB_1959 = (
    "Kamb, W. B. (1959). Ice petrofabric observations from Blue Glacier, Washington, in relation to theory and "
    "experiment. Journal of Geophysical Research 64, 1891–1909."
)
VOLLMER_1995 = (
    "Vollmer, F. W. (1995). C program for automatic contouring of spherical orientation data using a modified Kamb "
    "method. Computers and Geosciences 21, 31–49."
)
