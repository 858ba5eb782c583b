# What the controller is meant to do. Nothing is learned from this; it measures what was.
protocol loom

# The guard counts as open until it has been seen closed.
off          -> unhomed_open on power_on
unhomed_open -> unhomed      on guard_is_open:FALSE
unhomed      -> unhomed_open on guard_is_open:TRUE
unhomed      -> homing       on drive_home
homing       -> stopped      on home_found
stopped      -> stopped_open on guard_is_open:TRUE
stopped_open -> stopped      on guard_is_open:FALSE
stopped      -> ready        on drive_start
ready        -> stopped      on drive_stop(OPERATOR)

ready     -> selected  on dobby_select
selected  -> opening   on shed_move(OPEN)
opening   -> open      on shed_open
open      -> in_flight on pick
in_flight -> inserted  on weft_arrived
inserted  -> closing   on shed_move(CLOSED)
closing   -> closed    on shed_closed
closed    -> beaten    on beat
beaten    -> taken_up  on take_up
taken_up  -> ready     on pattern_advance

ready        -> warp_broken  on drive_stop(WARP)
warp_broken  -> warp_mending on guard_is_open:TRUE
warp_mending -> stopped_open on warp_tied

in_flight    -> weft_lost    on weft_break
weft_lost    -> weft_broken  on drive_stop(WEFT)
weft_broken  -> weft_mending on guard_is_open:TRUE
weft_mending -> weft_mended  on guard_is_open:FALSE
weft_mended  -> weft_mending on guard_is_open:TRUE
weft_mended  -> homing       on pick_find

homing    -> tripped on emergency_stop
ready     -> tripped on emergency_stop
selected  -> tripped on emergency_stop
opening   -> tripped on emergency_stop
open      -> tripped on emergency_stop
in_flight -> tripped on emergency_stop
weft_lost -> tripped on emergency_stop
inserted  -> tripped on emergency_stop
closing   -> tripped on emergency_stop
closed    -> tripped on emergency_stop
beaten    -> tripped on emergency_stop
taken_up  -> tripped on emergency_stop
tripped   -> unhomed on emergency_reset
