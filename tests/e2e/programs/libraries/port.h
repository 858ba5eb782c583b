typedef struct Port Port;
void port_create(Port** out);
void port_bind(Port* port, int number);
void port_listen(Port* port);
void port_accept(Port* port);
void port_dial(Port* port, const char* host);
void port_send(Port* port, const char* text);
void port_shutdown(Port* port);
void port_free(Port* port);
