# What served.c does when it wanders.
protocol link
end closed
new -> opened on open
opened -> opened on ping
opened -> idle on auth
idle -> idle on ping query
idle -> busy on begin
busy -> busy on query
busy -> idle on commit
opened -> closed on close
idle -> closed on close
