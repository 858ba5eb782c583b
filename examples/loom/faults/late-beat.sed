# Beats 100 ms late, once in 50 picks.
s/beat(), enter(BEATEN);/if (picks % 50 != 49 || board_ticks() - phase_began > 10) beat(), enter(BEATEN);/
