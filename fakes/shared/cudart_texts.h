// The names and texts of libcudart's statuses.

#ifndef GPUTWIN_FAKES_SHARED_CUDART_TEXTS_H_
#define GPUTWIN_FAKES_SHARED_CUDART_TEXTS_H_

namespace gputwin::fake {

const char* ErrorName(int status);
const char* ErrorString(int status);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_CUDART_TEXTS_H_
