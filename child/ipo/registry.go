package ipo

import (
	"errors"
	"io"
	"reflect"
	"sync"
)

// Scope says how long the [Registry] keeps an object.
type Scope int

// The scopes, from the shortest.
const (
	VertexScope  Scope = iota // until the container runs a task of another vertex
	DAGScope                  // until it runs a task of another DAG
	SessionScope              // as long as the container lives
)

// Registry keeps objects from one task for the container's later ones. An object
// that is an io.Closer is closed when it leaves. The zero value is empty, and it
// is safe for concurrent use.
type Registry struct {
	mu      sync.Mutex
	objects map[string]cached
}

type cached struct {
	object any
	scope  Scope
}

// Get returns the object under a key, or nil.
func (r *Registry) Get(key string) any {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.objects[key].object
}

// Put keeps an object, in place of any other under the same key. A nil object
// only removes that. Putting an object again only changes its scope.
func (r *Registry) Put(scope Scope, key string, object any) error {
	old := r.swap(key, cached{object, scope})
	if reflect.ValueOf(old).Comparable() && old == object {
		return nil
	}
	return dispose(old)
}

// Clear removes the objects of a scope and of all shorter ones.
func (r *Registry) Clear(scope Scope) (err error) {
	for _, object := range r.take(scope) {
		err = errors.Join(err, dispose(object))
	}
	return err
}

func (r *Registry) swap(key string, next cached) (old any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old = r.objects[key].object
	if r.objects == nil {
		r.objects = make(map[string]cached)
	}
	r.objects[key] = next
	if next.object == nil {
		delete(r.objects, key)
	}
	return old
}

func (r *Registry) take(scope Scope) (objects []any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, c := range r.objects {
		if c.scope <= scope {
			objects = append(objects, c.object)
			delete(r.objects, key)
		}
	}
	return objects
}

// dispose runs outside the lock, since a Close may use the registry.
func dispose(object any) error {
	if closer, ok := object.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
