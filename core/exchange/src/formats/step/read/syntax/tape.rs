//! A parsed file as one flat list of tokens, which takes about as much memory as the file's text.

/// The instances of a file.
#[derive(Default)]
pub(super) struct Tape {
    pub(super) tokens: Vec<PackedToken>,
    /// The strings, names of enumerations and names of types, each once.
    pub(super) texts: Vec<Box<str>>,
    /// Ordered by id.
    pub(super) instances: Vec<Instance>,
    pub(super) header: Vec<Instance>,
}

#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub(super) id: u64,
    /// The index of the text that names the type, or `COMPLEX`.
    pub(super) type_name: u32,
    /// The index of a list: of the attributes or, in a complex instance, of one typed list of them for each type.
    pub(super) start: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Unset,
    Number(f64),
    /// The index of a text.
    Text(u64),
    Reference(u64),
    /// The number of tokens after this one that make up the list's items.
    List(u64),
    /// The index of the type's name. A list with the parameters follows.
    Typed(u64),
}

/// A number is its own bits. Any other token is a NaN with its kind and its payload in the mantissa.
#[derive(Clone, Copy)]
pub(super) struct PackedToken(u64);

impl Instance {
    pub(super) const COMPLEX: u32 = u32::MAX;
}

impl PackedToken {
    pub(super) const MAX_PAYLOAD: u64 = (1 << 48) - 1;
    pub(super) const UNSET: Self = Self::new(Token::Unset);
    const NAN: u64 = 0xfff8;

    pub(super) const fn new(token: Token) -> Self {
        let (kind, payload) = match token {
            Token::Number(number) => return Self(number.to_bits()),
            Token::Unset => (0, 0),
            Token::Text(index) => (1, index),
            Token::Reference(id) => (2, id),
            Token::List(length) => (3, length),
            Token::Typed(index) => (4, index),
        };
        Self((Self::NAN + kind) << 48 | payload)
    }

    #[inline]
    pub(super) fn get(self) -> Token {
        let payload = self.0 & Self::MAX_PAYLOAD;
        match (self.0 >> 48).checked_sub(Self::NAN) {
            None => Token::Number(f64::from_bits(self.0)),
            Some(1) => Token::Text(payload),
            Some(2) => Token::Reference(payload),
            Some(3) => Token::List(payload),
            Some(4) => Token::Typed(payload),
            Some(_) => Token::Unset,
        }
    }
}

impl Tape {
    pub(super) fn find(&self, id: u64) -> Option<&Instance> {
        // Most files number their instances without gaps.
        let guess = self.instances.get(id.wrapping_sub(self.instances.first()?.id) as usize);
        let search = || Some(&self.instances[self.instances.binary_search_by_key(&id, |each| each.id).ok()?]);
        guess.filter(|guess| guess.id == id).or_else(search)
    }

    /// The tokens of the items of an instance's list.
    pub(super) fn contents(&self, instance: &Instance) -> &[PackedToken] {
        let list = &self.tokens[instance.start as usize..];
        &list[1..value_length(list)]
    }
}

/// Splits tokens into those of each value.
pub(super) fn values(mut tokens: &[PackedToken]) -> impl Iterator<Item = &[PackedToken]> + Clone {
    std::iter::from_fn(move || tokens.first().and_then(|_| tokens.split_off(..value_length(tokens))))
}

fn value_length(tokens: &[PackedToken]) -> usize {
    match tokens[0].get() {
        Token::List(length) => 1 + length as usize,
        Token::Typed(_) => 1 + value_length(&tokens[1..]),
        _ => 1,
    }
}
