package page

// Sealed carries a document or a tree through a public signature. Only this
// internal package can fill or open one, so a program that imports Picket can
// neither change a screened tree nor have a document with its own notes screened.
type Sealed[T any] struct{ value T }

// Seal wraps a value.
func Seal[T any](value T) Sealed[T] { return Sealed[T]{value} }

// Unseal returns the wrapped value, which the caller must not change.
func Unseal[T any](sealed Sealed[T]) T { return sealed.value }
