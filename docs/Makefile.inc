dist_man_MANS += docs/weft.1
dist_man_MANS += docs/libweft.3
