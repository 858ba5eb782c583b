end gone
new -> fresh on port_create
fresh -> bound on port_bind
bound -> listening on port_listen
listening -> listening on port_accept
fresh -> connected on port_dial
bound -> connected on port_dial
connected -> connected on port_send
connected -> shut on port_shutdown
fresh -> gone on port_free
bound -> gone on port_free
listening -> gone on port_free
connected -> gone on port_free
shut -> gone on port_free
