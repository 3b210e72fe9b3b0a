select '' as kind where false
