package ipo

import (
	"errors"
	"io"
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
// only removes that.
func (r *Registry) Put(scope Scope, key string, object any) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.remove(key)
	if r.objects == nil {
		r.objects = make(map[string]cached)
	}
	if object != nil {
		r.objects[key] = cached{object, scope}
	}
	return err
}

// Clear removes the objects of a scope and of all shorter ones.
func (r *Registry) Clear(scope Scope) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, c := range r.objects {
		if c.scope <= scope {
			err = errors.Join(err, r.remove(key))
		}
	}
	return err
}

func (r *Registry) remove(key string) error {
	closer, ok := r.objects[key].object.(io.Closer)
	delete(r.objects, key)
	if !ok {
		return nil
	}
	return closer.Close()
}
