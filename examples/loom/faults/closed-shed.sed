# Picks without having opened the shed, on one row.
s/shed_move(SHED_OPEN), enter(OPENING);/row == 3 ? enter(OPEN) : (shed_move(SHED_OPEN), enter(OPENING));/
