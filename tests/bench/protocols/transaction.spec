# A database connection, on which the same calls are made inside and outside a transaction.
end gone
new -> idle on connect
idle -> idle on query execute ping vacuum
idle -> inside on begin
inside -> inside on query execute ping
inside -> nested on savepoint
inside -> idle on commit rollback
inside -> aborted on failure
nested -> nested on query execute ping
nested -> inside on release rollback_to
nested -> idle on rollback
aborted -> aborted on ping
aborted -> idle on rollback
idle -> gone on disconnect
