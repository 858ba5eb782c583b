# A machine tool's spindle.
end off
new -> unhomed on power_on
unhomed -> unhomed on status
unhomed -> idle on home
idle -> idle on status set_speed home
idle -> unclamped on unclamp
unclamped -> unclamped on change_tool status
unclamped -> idle on clamp
idle -> ramping on start
ramping -> ramping on at_speed:FALSE status
ramping -> running on at_speed:TRUE
running -> running on cut at_speed:TRUE status
running -> ramping on set_speed
running -> idle on stop
ramping -> idle on stop
running -> tripped on trip
ramping -> tripped on trip
tripped -> tripped on status
tripped -> unhomed on acknowledge
idle -> off on power_off
unhomed -> off on power_off
