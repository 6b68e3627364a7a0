"""How finely a share of cells is drawn. People publish seeds, so nothing here may ever change."""

WHOLE = 2**32  # the kernels count a share in parts of this
STEP = 2**16  # parts that a common share is rounded to
RARE = 1 / 128  # below this, a step would move a share by 0.1% or more


def parts_of(share: float, exact: bool = False) -> int:
    if exact or share < RARE:
        return round(share * WHOLE)
    return round(share * (WHOLE // STEP)) * STEP


def as_first_drawn(share: float) -> float:
    """Saved work of format versions 1 and 2 drew rare shares in whole steps too."""
    if share < RARE:
        return round(share * (WHOLE // STEP)) * STEP / WHOLE
    return share
