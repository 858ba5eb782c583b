end gone
new -> s0 on Stack
s0 -> s0 on empty:TRUE full:FALSE
s0 -> gone on ~Stack
s0 -> s1 on push
s1 -> s0 on pop
s1 -> s1 on empty:FALSE full:FALSE
s1 -> gone on ~Stack
s1 -> s2 on push
s2 -> s1 on pop
s2 -> s2 on empty:FALSE full:FALSE
s2 -> gone on ~Stack
s2 -> s3 on push
s3 -> s2 on pop
s3 -> s3 on empty:FALSE full:FALSE
s3 -> gone on ~Stack
s3 -> s4 on push
s4 -> s3 on pop
s4 -> s4 on empty:FALSE full:TRUE
s4 -> gone on ~Stack
