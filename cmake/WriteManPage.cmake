# cmake -DTOOL=... -DPAGE=... -P: makes the man page from the tool's own help.
function(add_section title)
  execute_process(COMMAND ${TOOL} ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  # A dot or a quote at the start of a line would be a request.
  string(REPLACE "\n" "\n\\&" text "${text}")
  file(APPEND ${PAGE} ".SH \"${title}\"\n.nf\n${text}\n.fi\n")
endfunction()

file(WRITE ${PAGE} ".TH FIRSTUSE 1\n.SH NAME\n"
  "firstuse \\- find and fix faults of static initialization and destruction\n")
add_section(DESCRIPTION --help)
foreach(command check fix index audit trace)
  string(TOUPPER "firstuse ${command}" title)
  add_section("${title}" ${command} --help)
endforeach()
file(APPEND ${PAGE} ".SH \"SEE ALSO\"\n"
  "The manual is in share/doc/firstuse, below the same prefix as this page.\n")
