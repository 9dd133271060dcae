//! Declarations of libweft, which pkg-config finds. The C headers are the documentation, and the
//! `weft` crate is the safe interface.
#![no_std]
#![allow(non_camel_case_types)]

use core::ffi::{c_char, c_void};

include!("declarations.rs");
