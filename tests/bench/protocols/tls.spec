# A TLS connection.
end freed
new -> fresh on create
fresh -> fresh on set_host set_verify
fresh -> bound on set_fd
bound -> bound on set_host set_verify
bound -> shaking on connect:RETRY
bound -> open on connect:OK
bound -> failed on connect:ERROR
shaking -> shaking on connect:RETRY get_error
shaking -> open on connect:OK
shaking -> failed on connect:ERROR
open -> open on read:OK write peer_cert
open -> failed on read:ERROR
open -> closing on shutdown:SENT
closing -> closing on read:OK
closing -> closed on shutdown:DONE
failed -> failed on get_error
failed -> fresh on clear
closed -> fresh on clear
fresh -> freed on free
closed -> freed on free
failed -> freed on free
