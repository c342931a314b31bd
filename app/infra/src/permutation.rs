//! A keyed permutation of the numbers that have a given count of digits: NIST's FF1, over AES-256.
//!
//! The library's own numeral strings do their arithmetic in big integers, which would take longer
//! than all the rest of issuing a row. So here a numeral string is a machine integer.

use aes_gcm::aes::Aes256;
use fpe::ff1::{FF1, NumeralString, Operations};

pub struct Permutation {
    cipher: FF1<Aes256>,
    radix: u32,
    length: u32,
}

impl Permutation {
    /// Permutes the numbers below `radix` to the power of `length`. That must be at least a million,
    /// and half of the digits must fit in 64 bits.
    pub fn new(key: &[u8; 32], radix: u32, length: u32) -> Self {
        assert!(u64::from(radix).checked_pow(length.div_ceil(2)).is_some(), "too many digits");
        Self { cipher: FF1::new(key, radix).expect("FF1 takes this radix"), radix, length }
    }

    /// Returns the number that takes the place of `value`, which must be in range.
    pub fn apply(&self, value: u128) -> u128 {
        self.cipher.encrypt(&[], &self.digits(value)).expect("the value is in range").value
    }

    /// Undoes [`Self::apply`].
    pub fn invert(&self, value: u128) -> u128 {
        self.cipher.decrypt(&[], &self.digits(value)).expect("the value is in range").value
    }

    fn digits(&self, value: u128) -> Digits {
        Digits { value, radix: self.radix, length: self.length }
    }
}

/// A number, with the count of digits that it is written in.
#[derive(Clone, Copy)]
struct Digits {
    value: u128,
    radix: u32,
    length: u32,
}

impl Digits {
    fn modulus(self) -> u128 {
        u128::from(self.radix).pow(self.length)
    }

    /// Reads the bytes that a round of FF1 gives a half, as a number modulo [`Self::modulus`]. A half
    /// has at most 64 bits, for which FF1 gives at most 12 bytes, so the number cannot overflow.
    fn reduced(self, bytes: impl Iterator<Item = u8>) -> u128 {
        bytes.fold(0, |number: u128, byte| number << 8 | u128::from(byte)) % self.modulus()
    }
}

impl NumeralString for Digits {
    type Ops = Self;

    fn is_valid(&self, _radix: u32) -> bool {
        self.value < self.modulus()
    }

    fn numeral_count(&self) -> usize {
        self.length as usize
    }

    fn split(&self) -> (Self, Self) {
        let low = Self { length: self.length.div_ceil(2), ..*self };
        let high = Self { value: self.value / low.modulus(), length: self.length / 2, ..*self };
        (high, Self { value: self.value % low.modulus(), ..low })
    }

    fn concat(high: Self, low: Self) -> Self {
        let value = high.value * low.modulus() + low.value;
        Self { value, length: high.length + low.length, ..high }
    }
}

impl Operations for Digits {
    type Bytes = Vec<u8>;

    fn numeral_count(&self) -> usize {
        self.length as usize
    }

    fn to_be_bytes(&self, _radix: u32, count: usize) -> Vec<u8> {
        self.value.to_be_bytes()[size_of::<u128>() - count..].to_vec()
    }

    fn add_mod_exp(self, other: impl Iterator<Item = u8>, _radix: u32, _length: usize) -> Self {
        Self { value: (self.value + self.reduced(other)) % self.modulus(), ..self }
    }

    fn sub_mod_exp(self, other: impl Iterator<Item = u8>, _radix: u32, _length: usize) -> Self {
        Self { value: (self.value + self.modulus() - self.reduced(other)) % self.modulus(), ..self }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::Permutation;

    /// The key and the numbers are those of sample 7 in NIST's examples for FF1.
    #[test]
    fn it_agrees_with_the_standard() {
        let key = hex::decode("2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94");
        let permutation = Permutation::new(&key.unwrap().try_into().unwrap(), 10, 10);
        assert_eq!(permutation.apply(123_456_789), 6_657_667_009);
    }

    #[test]
    fn an_odd_count_of_digits_stays_in_range_and_comes_back() {
        let (mut rng, end) = (StdRng::seed_from_u64(1), 23_u128.pow(15));
        let permutation = Permutation::new(&rng.random(), 23, 15);
        for value in [0, end - 1].into_iter().chain((0..1_000).map(|_| rng.random_range(..end))) {
            let permuted = permutation.apply(value);
            assert!(permuted < end && permuted != value);
            assert_eq!(permutation.invert(permuted), value);
        }
    }
}
