end gone
new -> unsure on tokenizer_new
unsure -> more on tokenizer_has_more:TRUE
more -> more on tokenizer_has_more:TRUE
more -> unsure on tokenizer_next
unsure -> done on tokenizer_has_more:FALSE
done -> done on tokenizer_has_more:FALSE
unsure -> gone on tokenizer_free
more -> gone on tokenizer_free
done -> gone on tokenizer_free
