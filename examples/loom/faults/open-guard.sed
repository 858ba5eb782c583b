# Restarts with the guard open.
s/if (may_start) drive_start()/if (start_is_pressed()) drive_start()/
