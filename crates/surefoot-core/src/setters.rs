/// Writes a definition's chaining `with_…` methods. `into T` takes what converts to `T`, and `some T` fills an `Option`.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    () => {};
    ($name:ident => $($field:ident).+: into $Type:ty, $($rest:tt)*) => {
        $crate::setters!(@one $name, $($field).+, impl Into<$Type>, Into::into);
        $crate::setters!($($rest)*);
    };
    ($name:ident => $($field:ident).+: some $Type:ty, $($rest:tt)*) => {
        $crate::setters!(@one $name, $($field).+, $Type, Some);
        $crate::setters!($($rest)*);
    };
    ($name:ident => $($field:ident).+: $Type:ty, $($rest:tt)*) => {
        $crate::setters!(@one $name, $($field).+, $Type, std::convert::identity);
        $crate::setters!($($rest)*);
    };
    (@one $name:ident, $first:ident $(.$inner:ident)*, $Type:ty, $convert:path) => {
        #[doc = concat!("Sets [`", stringify!($first), $(".", stringify!($inner),)* "`](field@Self::", stringify!($first), ").")]
        #[must_use]
        pub fn $name(mut self, value: $Type) -> Self {
            self.$first$(.$inner)* = $convert(value);
            self
        }
    };
}
