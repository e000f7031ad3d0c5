package page

// Control marks an element that stands for something an agent can act on. Its
// own fields are Picket's words. Whatever the page wrote, such as its name, is
// text in its children, which are screened like any other.
type Control struct {
	Ref    int
	Role   string
	States []string // such as "checked" or "type=date"
}

// PartAttr is the attribute that says which part of a Control a child holds:
// NamePart, or a word that is shown before its text, such as "value".
const PartAttr = "part"

// NamePart is the part that holds a Control's name.
const NamePart = "name"
