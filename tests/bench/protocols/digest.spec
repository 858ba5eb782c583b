# A hash that can be reused, and may be dropped at any time.
end absorbing finished
new -> absorbing on init init_keyed
absorbing -> absorbing on update size copy
absorbing -> finished on finish
finished -> finished on hex size
finished -> absorbing on reset
absorbing -> absorbing on reset
