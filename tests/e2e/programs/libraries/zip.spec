end gone
new -> empty on Writer
empty -> entry on begin_entry
entry -> entry on write
entry -> between on end_entry
between -> entry on begin_entry
between -> done on finish
empty -> gone on ~Writer
entry -> gone on ~Writer
between -> gone on ~Writer
done -> gone on ~Writer
