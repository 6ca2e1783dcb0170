"""Assemblages and cores."""

STEPS: dict[str, str] = {
    "hellinger": "Hellinger",
    "presence": "Presence",
    "diversity": "Diversity",
    "zones": "Zones",
    "profile": "Profile",
}
