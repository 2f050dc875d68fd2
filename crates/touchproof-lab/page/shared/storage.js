// What a tab keeps across a reload: its state in sessionStorage, and whatever is large in IndexedDB.

import { Refusal } from "./connection.js";
import { showFault } from "./fault.js";

/** A change to what is kept takes a new number, so that a page never reads another's. */
const PREFIX = "touchproof-lab-1";
const TABLE = "shelves";
/** Nothing tells a page that its tab is gone for good, so what tabs leave behind is removed by its age. */
const KEPT_MILLISECONDS = 7 * 24 * 3600 * 1000;

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  sessionStorage.setItem(`${PREFIX} ${name}`, JSON.stringify(value));
}

/** @param {string} name */
export function kept(name) {
  return JSON.parse(sessionStorage.getItem(`${PREFIX} ${name}`) ?? "null");
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(PREFIX);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {(table: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>} The request's result, once it is on the disk.
 */
async function transact(act) {
  const transaction = (await (database ??= openDatabase())).transaction(TABLE, "readwrite");
  const request = act(transaction.objectStore(TABLE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * A place for one large value. Each value has a new key, its date, as a duplicated tab still reads the old one.
 * @template T
 */
export class Shelf {
  #name;
  /** The key that this page last wrote under. */
  #key = 0;
  #hasFailed = false;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /** @returns {Promise<T | null>} */
  async get() {
    const key = kept(this.#name);
    return key && ((await transact((table) => table.get(key))) ?? null);
  }

  /** @param {T | null} value */
  async put(value) {
    const [old, key] = [this.#key, Date.now() + Math.random()];
    this.#key = key;
    try {
      await transact((table) => table.put(value, key));
      keep(this.#name, key);
      await transact((table) => table.delete(old));
      await transact((table) => table.delete(IDBKeyRange.upperBound(key - KEPT_MILLISECONDS)));
    } catch (error) {
      if (!this.#hasFailed) showFault(new Refusal(`The browser does not keep this work across a reload: ${error}`));
      this.#hasFailed = true;
    }
  }
}
