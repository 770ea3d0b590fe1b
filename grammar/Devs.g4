// The .devs language. Rules are left-factored so that parsing needs little lookahead; operator precedence is applied
// while the syntax tree is built (compiler/syntax/build_code.cpp).
grammar Devs;

// The lexer reads these as names, and the last as `<`. compiler/syntax/contextual_words.cpp says where each is more.
tokens { START, WAIT, UNTIL, TRY, ARM, DEFER, DYNAMIC, NEW, DELETE, EXTERN, IMPURE, TYPE_OPEN }

// A file is parsed one declaration at a time.
declaration
  : importDecl | constDecl | structDecl | enumDecl | functionDecl | externDecl | modelDecl | setting
  ;

// The text of --set.
loneExpression : expression EOF ;
// And of --property.
loneProperty   : question ';'? EOF ;

importDecl   : 'import' (STRING | name ('.' name)*) ('as' alias=name)? ';' ;
constDecl    : 'const' name (':' type)? '=' expression ';' ;
structDecl   : 'struct' name typeParameters? '{' structMember* '}' ;
structMember : functionDecl | name ':' type ('=' expression)? ';' ;
enumDecl     : 'enum' name enumMembers ;
enumMembers  : '{' enumMember (',' enumMember)* ','? '}' ;
enumMember   : name ('(' enumField (',' enumField)* ','? ')')? ;
enumField    : name ':' type ('=' expression)? ;
functionDecl : 'fn' name typeParameters? parameters ('->' type)? block ;
externDecl   : EXTERN IMPURE? 'fn' name parameters ('->' type)? ';' ;
setting      : which=('resolution' | 'semantics' | 'until' | 'epoch') expression ';' ;

modelDecl
  : 'atomic' name typeParameters? parameters? '{' atomicMember* '}'
  | 'coupled' name typeParameters? parameters? '{' coupledMember* '}'
  ;

typeParameters : '<' name (',' name)* ','? '>' ;
parameters     : '(' (parameter (',' parameter)* ','?)? ')' ;
parameter      : isConst='const'? name ':' type ('=' expression)? ;

type
  : name ('.' name)? ('<' types '>')? marks+=('?' | '??')*
  | isFunction='fn' '(' types? ')' ('->' type)?
  | 'enum' enumMembers marks+=('?' | '??')*
  ;
types : type (',' type)* ','? ;

// Models

atomicMember
  : sharedMember | constDecl | functionDecl | stateDecl | reportedState | process | lifetime | behaviour | handler
  | confluentOrder
  ;
coupledMember : sharedMember | structure | selectDecl ;
sharedMember  : port | enumDecl | letDecl | assertion | condition | reportDecl | propertyDecl ;

port           : which=('in' | 'out') name ('[' expression ']')? (':' type)? ';' ;
letDecl        : 'let' name (':' type)? '=' expression ';' ;
condition      : which=('invariant' | 'accepting') expression ';' ;
propertyDecl   : 'property' question ';' ;
question
  : name ':' (goal='reachable' expression | expression 'leadsto' expression ('within' expression)?)
  ;
reportDecl     : 'report' name ((':' type)? '=' expression)? ';' ;
stateDecl      : 'state' name (':' type)? ('=' expression)? ';' ;
reportedState  : 'report' stateDecl ;
process        : 'process' name parameters block ;
lifetime       : 'ta' ('=' expression ';' | block) ;
behaviour      : which=('init' | 'output' | 'internal' | 'external' | 'confluent') block ;
handler        : 'external' portName=name ('[' index=name ']')? ('(' value=name ')')? block ;
confluentOrder : 'confluent' 'external' name ';' ;

structure      : constDecl | componentDecl | coupling | structuralIf | structuralFor ;
structureBlock : '{' structure* '}' ;
structuralIf   : 'if' expression structureBlock ('else' 'if' expression structureBlock)* ('else' structureBlock)? ;
structuralFor  : 'for' (variableName=name | '(' index=name ',' variableName=name ')') 'in' range structureBlock ;
componentDecl  : DYNAMIC? 'component' name ('[' dimension (',' dimension)* ','? ']')? '=' expression ';' ;
dimension      : (name 'in')? range ;
coupling       : endpoint (',' endpoint)* ('(' name ')')? '->' target (',' target)* ('if' expression)? ';' ;
target         : endpoint ('(' expression ')')? | NEW indexedName arguments | DELETE indexedName ;
endpoint       : indexedName ('.' indexedName)? ;
indexedName    : name indices? ;
selectDecl     : 'select' indexedNames ('when' indexedNames)? ';' ;
indexedNames   : indexedName (',' indexedName)* ;

// Statements. `keep;`, `restart;` and `stop;` are parsed as expressions, since they are not reserved.

block : '{' statement* '}' ;

statement
  : variable | ifStatement | whileStatement | forStatement | matchStatement | jump | emitStatement | assertion
  | waitStatement | tryStatement | deferStatement | simpleStatement
  ;

variable        : which=('let' | 'var') name (':' type)? ('=' expression)? ';' ;
ifStatement     : 'if' guard block ('else' 'if' guard block)* ('else' block)? ;
whileStatement  : 'while' guard block ;
guard           : ('let' pattern=operand '=')? expression ;
forStatement    : 'for' name 'in' range block ;
matchStatement  : 'match' expression '{' (expressions '=>' block ','?)+ '}' ;
jump            : which=('break' | 'continue') ';' | which='return' expression? ';' ;
emitStatement   : 'emit' name ('[' index=expression ']')? ('(' value=expression ')')? ';' ;
assertion       : 'assert' expression (',' expression)? ';' ;
waitStatement   : WAIT UNTIL? expression ';' ;
tryStatement    : TRY block tryArm+ ;
tryArm          : ARM expression block ;
deferStatement  : DEFER block ;
simpleStatement : expression (assignOperator expression)? ';' ;
assignOperator  : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '|=' | '^=' | '<<=' | '>' '>' '=' ;

// Expressions

expression  : operand (binaryOperator operand)* ('?' expression ':' expression)? ;
expressions : expression (',' expression)* ;
range       : expression ('..' expression)? ;
operand     : prefix+=('-' | '!' | '~')* primary postfix* ;
postfix     : arguments | subscript | '.' name | TYPE_OPEN types '>' ;
subscript   : '[' expression (isSlice='..' expression | (',' expression)* ','?) ']' ;
arguments   : '(' (argument (',' argument)* ','?)? ')' ;
argument    : (name '=')? expression ;
indices     : '[' expression (',' expression)* ','? ']' ;

// `>` is always a token by itself, so that `list<list<int>>= []` parses.
binaryOperator
  : '*' | '/' | '%' | '+' | '-' | '<<' | '&' | '^' | '|' | '==' | '!=' | '<' | '<=' | '&&' | '||' | '??'
  | '>' ('>' | '=')?
  ;

primary
  : literal=(NUMBER | STRING | 'true' | 'false' | 'inf')
  | dot='.'? name
  | '(' expression ')'
  | brackets
  | START started=name arguments
  | lambda
  | matchExpression
  ;

brackets        : '[' (emptyMap=':' | expression (listRest | mapRest | fill | comprehension))? ']' ;
listRest        : (',' expression)* ','? ;
mapRest         : ':' expression (',' expression ':' expression)* ','? ;
fill            : ';' expression ;
comprehension   : 'for' name 'in' range ('for' name 'in' range | 'if' expression)* ;
lambda          : 'fn' '(' (name (',' name)* ','?)? ')' '=>' expression ;
matchExpression : 'match' expression '{' arm (',' arm)* ','? '}' ;
arm             : expressions '=>' expression ;

name
  : NAME | 'in' | 'out' | 'state' | 'ta' | 'init' | 'output' | 'internal' | 'external' | 'confluent' | 'component'
  | 'select' | 'when' | 'report' | 'invariant' | 'accepting' | 'as' | 'until' | 'resolution' | 'semantics' | 'epoch'
  | 'process' | 'property' | 'reachable' | 'leadsto' | 'within'
  ;

NAME   : [a-zA-Z_] [a-zA-Z0-9_]* ;
NUMBER : [0-9] [0-9_]* ('.' [0-9] [0-9_]*)? ([eE] [+\-] [0-9])? [a-zA-Z0-9_]* ;
STRING : '"' (~["\\\r\n] | '\\' ~[\r\n])* '"' ;

SPACE         : [ \t\r\n\f]+ -> skip ;
LINE_COMMENT  : '//' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' -> skip ;

// Mistakes are tokens too, so that they are reported in the language's own words.
OPEN_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* ;
OPEN_STRING  : '"' (~["\\\r\n] | '\\' ~[\r\n])* ;
STRAY        : . ;
