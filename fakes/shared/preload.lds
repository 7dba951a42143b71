{
  local: _Z*;
};
