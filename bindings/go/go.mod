module example.com/weft

go 1.24
