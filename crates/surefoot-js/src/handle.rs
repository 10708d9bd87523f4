//! What an instance of one of the classes holds, and how one is passed to another's method.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use wasm_bindgen::convert::TryFromJsValue;
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::input::expected;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn share(value: &JsValue, class: &str) -> std::result::Result<JsValue, JsValue>;
}

/// A value that several instances can hold. A callback that reaches one which is in use gets an error.
pub struct Shared<T>(Rc<RefCell<T>>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(RefCell::new(value)))
    }

    pub fn get(&self) -> Result<Ref<'_, T>> {
        self.0.try_borrow().map_err(|_| in_use())
    }

    pub fn get_mut(&self) -> Result<RefMut<'_, T>> {
        self.0.try_borrow_mut().map_err(|_| in_use())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

fn in_use() -> Thrown {
    Thrown::new("state", "it is in use by the call that this callback runs in")
}

/// A class whose instances can be arguments. wasm-bindgen either consumes such an argument or throws past Rust's frames
/// for a wrong one, so the instance is asked for a twin, which is consumed.
pub trait Class: TryFromJsValue {
    const NAME: &str;
}

macro_rules! classes {
    ($($Class:ident),*) => {$(
        impl $crate::handle::Class for $Class {
            const NAME: &str = stringify!($Class);
        }

        #[wasm_bindgen]
        impl $Class {
            #[wasm_bindgen(js_name = __twin, skip_typescript)]
            pub fn twin(&self) -> $Class {
                self.clone()
            }

            #[wasm_bindgen(getter, js_name = __class, skip_typescript)]
            pub fn class(&self) -> String {
                stringify!($Class).into()
            }
        }
    )*};
}
pub(crate) use classes;

pub fn shared<T: Class>(value: &JsValue) -> Option<T> {
    consume(share(value, T::NAME).ok()?)
}

pub fn instance<T: Class>(name: &'static str, argument: &JsValue) -> Result<T> {
    let twin = consume(share(argument, T::NAME).map_err(Thrown)?);
    twin.ok_or_else(|| expected(name, argument, &format!("a {}", T::NAME)))
}

/// For a class that others extend, wasm-bindgen's conversion throws at `undefined`.
fn consume<T: Class>(twin: JsValue) -> Option<T> {
    if twin.is_undefined() { None } else { T::try_from_js_value(twin).ok() }
}
