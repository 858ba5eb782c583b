# A readers-writer lock with up to two readers.
end destroyed
new -> free on init
free -> one on read_lock try_read:TRUE
free -> owned on write_lock try_write:TRUE
one -> two on read_lock try_read:TRUE
one -> one on try_write:FALSE
one -> free on unlock
two -> two on try_write:FALSE
two -> one on unlock
owned -> owned on try_write:FALSE try_read:FALSE
owned -> free on unlock
free -> destroyed on destroy
