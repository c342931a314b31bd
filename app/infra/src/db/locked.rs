//! Proof that a transaction holds a lock.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use super::tx::Tx;

/// A row, or the id of something, that a transaction has locked. Functions that write it back ask
/// for this, so nothing that was read without the lock can be saved.
///
/// `LockWitness` is a type whose values only the module that takes the lock can make, so no other module
/// can pretend to hold it.
pub struct Locked<T, LockWitness> {
    value: T,
    transaction: u64,
    store: PhantomData<LockWitness>,
}

impl<T, LockWitness> Locked<T, LockWitness> {
    /// Marks `value` as locked by `tx`. The caller must have taken that lock.
    pub fn new(tx: &Tx, value: T, _: LockWitness) -> Self {
        Self { value, transaction: tx.id, store: PhantomData }
    }

    /// Returns the value for a write in `tx`. It panics if another transaction took the lock.
    pub fn held_by(&self, tx: &Tx) -> &T {
        assert_eq!(self.transaction, tx.id, "a lock was used outside its transaction");
        &self.value
    }

    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T, LockWitness> Deref for Locked<T, LockWitness> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, LockWitness> DerefMut for Locked<T, LockWitness> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
