"""The routes of a client's screens."""

from facturas.web.client import closing, downloads, payees, profile, quarter, returns, totals
from facturas.web.pages import Screens

SCREENS: Screens = [
    *quarter.SCREENS,
    *returns.SCREENS,
    *closing.SCREENS,
    *profile.SCREENS,
    *payees.SCREENS,
    *totals.SCREENS,
    *downloads.SCREENS,
]
