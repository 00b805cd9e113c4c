//! The worlds, shapes and other objects that a program holds, each by a number.
//!
//! No number is used twice, so a closed object, or one of another type, is an error and never another object.

use crate::failure::{Failure, Result, Status};
use crate::wire::{Reader, Take, Writer};
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

struct Table {
    last: u64,
    objects: BTreeMap<u64, Arc<dyn Any + Send + Sync>>,
}

/// It is locked only to find, add or remove an entry, so one world's step does not hold up another's.
static TABLE: RwLock<Table> = RwLock::new(Table { last: 0, objects: BTreeMap::new() });

/// Frees an object, once no call uses it. A number that names none is passed over.
pub fn release(handle: u64) {
    let object = TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&handle);
    drop(object);
}

/// How many objects are open.
pub fn open_handles() -> usize {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).objects.len()
}

impl Writer {
    /// Keeps an object, and writes its number.
    pub(crate) fn handle<T: Send + Sync + 'static>(&mut self, object: T) {
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        table.last += 1;
        let handle = table.last;
        table.objects.insert(handle, Arc::new(RwLock::new(object)));
        self.number(handle as f64);
    }
}

/// An object that a call names. Many threads may read it, or one may change it.
pub(crate) struct Handle<T>(Arc<RwLock<T>>);

impl<T> Handle<T> {
    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.read().map_err(|_| broken())
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.write().map_err(|_| broken())
    }
}

fn broken() -> Failure {
    Failure::internal("an earlier call left this object half changed")
}

impl<T: Send + Sync + 'static> Take for Handle<T> {
    fn take(reader: &mut Reader) -> Result<Self> {
        let handle = reader.number() as u64;
        let object = TABLE.read().unwrap_or_else(PoisonError::into_inner).objects.get(&handle).cloned();
        let Some(object) = object else {
            return Err(Failure { status: Status::Closed, ..reader.refuse("CLOSED", "is closed, or was never made") });
        };
        object.downcast().map(Self).map_err(|_| reader.refuse("WRONG_TYPE", "is an object of another type"))
    }
}
