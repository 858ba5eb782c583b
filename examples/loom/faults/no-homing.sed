# Goes on after an emergency stop without homing.
s/emergency_reset(), enter(UNHOMED)/emergency_reset(), enter(STOPPED)/
