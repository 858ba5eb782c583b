# An authenticated cipher's context.
end freed
new -> blank on context_new
blank -> sealing on encrypt_init
blank -> opening on decrypt_init
sealing -> sealing on add_header
sealing -> sealing_body on update
sealing_body -> sealing_body on update
sealing_body -> sealed on final
sealed -> finished on get_tag
opening -> opening on add_header
opening -> opening_body on update
opening_body -> opening_body on update
opening_body -> tagged on set_tag
tagged -> finished on final
finished -> blank on reset
finished -> freed on context_free
blank -> freed on context_free
