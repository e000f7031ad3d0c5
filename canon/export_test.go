package canon

// The tests work on a lock that has no file.
var (
	ParseLock  = parseLock
	EncodeLock = (*Lock).encode
	Vouches    = TrustList.vouches
)
