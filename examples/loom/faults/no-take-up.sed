# Leaves out the take-up, on one row.
s/take_up(), enter(TAKEN_UP);/if (row != 2) { take_up(); } enter(TAKEN_UP);/
