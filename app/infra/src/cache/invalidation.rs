//! The keys by which cached rows are invalidated, and the local caches that listen for them.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, PoisonError, RwLock},
};

/// Names a row of which caches may hold a copy. Each kind of row has a key type of its own.
pub trait CacheKey: Any + Send + Sync {
    /// Returns the name of its entry in Redis, if it is cached there too.
    fn redis_name(&self) -> Option<String> {
        None
    }
}

type Listener = Box<dyn Fn(&dyn Any) + Send + Sync>;

/// The functions to call when a key is invalidated, by the key's type.
#[derive(Clone, Default)]
pub(super) struct Listeners(Arc<RwLock<HashMap<TypeId, Vec<Listener>>>>);

impl Listeners {
    pub fn add<K: CacheKey>(&self, listener: impl Fn(&K) + Send + Sync + 'static) {
        let listener = move |key: &dyn Any| key.downcast_ref().into_iter().for_each(&listener);
        let mut by_type = self.0.write().unwrap_or_else(PoisonError::into_inner);
        by_type.entry(TypeId::of::<K>()).or_default().push(Box::new(listener));
    }

    pub fn notify(&self, keys: &[Box<dyn CacheKey>]) {
        let by_type = self.0.read().unwrap_or_else(PoisonError::into_inner);
        for key in keys {
            let key: &dyn Any = &**key;
            by_type.get(&key.type_id()).into_iter().flatten().for_each(|listener| listener(key));
        }
    }
}
