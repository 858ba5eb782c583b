# A stream socket, on either side.
end closed
new -> fresh on socket
new -> connected on accepted
fresh -> fresh on setsockopt
fresh -> bound on bind
fresh -> connected on connect
bound -> bound on setsockopt getsockname
bound -> listening on listen
bound -> connected on connect
listening -> listening on accept getsockname
connected -> connected on send recv:POS setsockopt getsockname
connected -> half on shutdown
connected -> hung_up on recv:ZERO
half -> half on recv:POS recv:ZERO
hung_up -> hung_up on send recv:ZERO
fresh -> closed on close
listening -> closed on close
connected -> closed on close
half -> closed on close
hung_up -> closed on close
