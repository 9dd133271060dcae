module bench

go 1.26

require example.com/weft v0.0.0

replace example.com/weft => ../../../bindings/go
